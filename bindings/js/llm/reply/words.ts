// The words that the readers know. Only a label marks an answer: the rest decide whether it stands.

const anyOf = (...lists: string[]) => lists.join(" ").replaceAll(" ", "|").replaceAll("_", " ");
/** Whole words, where a script has spaces. Latin and Cyrillic ranges are far quicker than \p{L}. */
const LETTER = "a-zà-ÿа-яё";
const word = (words: string) => `(?<![${LETTER}])(?:${words})(?![${LETTER}])`;

export const HAS_WORD = /[\p{L}\p{N}]/u;

const ANSWER = anyOf(
  "answer respuesta réponse antwort resposta risposta antwoord odpowiedź svar ответ cevap jawaban",
  "đáp_án उत्तर الإجابة الجواب 答案 回答 答え 正解 정답 답",
);
const RESULT = anyOf(
  "choice option label class classification category topic intent sentiment verdict decision",
  "result prediction output response score rating grade",
);

/** A word that names the answer. Group 1 is set for "answer" itself, which outranks the rest. */
export const LABEL = new RegExp(word(`(${ANSWER})|${RESULT}`), "g");

export const FINAL = /final|endgültig|最终|最終|최종|итогов|окончательн/;

/** What may stand beside a label without changing whose answer it is. */
export const FILLER = new RegExp(
  `${word(
    anyOf(
      "answer the my our final correct right best overall predicted selected conclusion in_conclusion",
      "so thus therefore hence and here_is here['’]s i_think i_believe",
      "la le el ma mi a o die meine het juiste bonne",
      "finale correcta correcte correta corretta richtige korrekte endgültige also donc",
      "правильный итоговый окончательный",
    ),
  )}|正确|正確|最终|最終|所以|因此|최종`,
  "g",
);

const IS = word(anyOf("is(?:_(?:therefore|thus|clearly))? es est ist é è lautet"));

/** What joins a label to its value: a colon, a line break after a heading, or "is". */
export const LINK = new RegExp(
  [
    "(?: (?:final|correct|corret)\\w{0,2}| (?:to|of) (?:this|the|your) \\w{1,12})?",
    `[ *_"'\\]]{0,6}`,
    `(?:[:=>→\\n]|\\](?!:)|[—–-] |(?:${IS}|[是为為は은는])[ *]{0,3}:?)`,
  ].join(""),
  "y",
);

/** Words after a choice that leave it standing: a reason, or the sentence that a "no" opens. */
export const REASON = new RegExp(
  word(anyOf("as(?!_(?:well|long|if|opposed)) because since porque weil")),
);
export const CARRIES_ON = new RegExp(
  `^(?:${REASON.source}|${word("it|they|this|that|there|is (?:the )?(?:correct|right)")}|です|입니다)`,
);

export const EXPLANATION = new RegExp(
  anyOf(
    "expl reason rationale justif thought thinking analysis evidence confiden probabilit comment",
    "why erkl begründ raz[oó] raison 解释 解析 理由 объяснение",
  ),
);

const NO = anyOf("no not cannot never non nicht nein pas não не нет false");
const WRONG = anyOf("wrong incorrect\\w* mistaken? falsch faux falso неверно");

export const IS_WRONG = new RegExp(word(WRONG));

export const NEGATION = new RegExp(
  `${word(`${NO}|${WRONG}`)}|n['’]t|[不非错❌✗✘]|ない|ません|아[니닙]`,
);

/** A sentence with one of these supposes, quotes, asks or declines. */
export const DOUBT = new RegExp(
  `${word(
    anyOf(
      "if unless or but though would might maybe perhaps suppose assuming initially at_first",
      "had_it were_it some says? said claims? example format like_this",
      "reject\\w* exclud\\w* eliminat\\w* d[ie]scar[dt]\\w* ruled",
      "unsure unknown unclear impossible no_way sorry si wenn если",
      "i_(?:can|cannot|don['’]t|do_not|won['’]t|understand) i(?:_a|['’])m_(?:not|unable)",
    ),
  )}|如果|[?¿]`,
);

/** JSON keys whose value is about something else than the answer. */
export const OTHER_KEY = new RegExp(
  word(anyOf("id index step version error worst least options previous draft initial")),
);

const opening = (marks: string, words: string) => `(?:^|[${marks}])[ *_(]{0,9}${word(words)}`;

const TAKES_BACK = anyOf(
  "wait actually hm+ oops sorry correction edit update on_second_thought i_meant? i_cannot",
  "scratch_that just_kidding nope let_me_(?:re|double|check)\\w*",
  "non?(?=[,.!:]) nein warte attends espera нет",
);

/** A sentence that takes back what came before it. */
export const RETRACTION = new RegExp(
  [
    opening(".!?。\\n,—", `(?:but |oh |no )?(?:${TAKES_BACK})`),
    `[.!?\\n](?:[\\w ]{1,30},)? ?th(?:at|is)(?: answer)?(?: is|['’]s) (?:${WRONG}|not)`,
    "等等|不对|。不[，,]",
  ].join("|"),
);

/** A sentence that may do so, unless it is part of an explanation. */
export const CONTRAST = new RegExp(
  `${opening(".!?\\n", anyOf("but or however yet aber mais pero но"))}|但是`,
);
