// Prints the API of the built declarations as JSON: node typedoc.mjs TYPES TSCONFIG
// It is a program of its own, because a module hook cannot be taken back.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";

register("./typescript6.mjs", import.meta.url);
const { Application, Comment, ReflectionKind, TSConfigReader } = await import("typedoc");

/**
 * @typedef {import("typedoc").DeclarationReflection} Declaration
 * @typedef {{ code: string, about: string }} Line
 * @typedef {{ name: string, generics: string[], lines: Line[], members: Line[] }} Entry
 * @typedef {Record<string, Entry[]>} Api
 */

/** @param {import("typedoc").Reflection} reflection */
const aboutOf = ({ comment }) => Comment.combineDisplayParts(comment?.summary);

/** @param {import("typedoc").TypeParameterReflection[] | undefined} list */
const angled = (list) => (list?.length ? `<${list.map(({ name }) => name).join(", ")}>` : "");

/** @param {string} name @param {import("typedoc").SignatureReflection} signature */
function callOf(name, signature) {
  const given = (signature.parameters ?? []).filter(({ name }) => name !== "this");
  const parameters = given.map(
    ({ name, flags, type }) =>
      `${flags.isRest ? "..." : ""}${name}${flags.isOptional ? "?" : ""}: ${type}`,
  );
  const code = `${name}${angled(signature.typeParameters)}(${parameters.join(", ")}): ${signature.type}`;
  return { code, about: aboutOf(signature) };
}

/** A member's line, or one for each overload. @param {Declaration} member @returns {Line[]} */
function linesOf(member) {
  const { name, flags, signatures, getSignature, kind } = member;
  if (kind === ReflectionKind.Constructor)
    return (signatures ?? []).map((one) => callOf(`new ${member.parent?.name}`, one));
  const shown = `${flags.isStatic ? "static " : ""}${name}${flags.isOptional ? "?" : ""}`;
  if (signatures) return signatures.map((one) => callOf(shown, one));
  // A class that narrows an inherited function declares both. The first is the one to call.
  const first = member.type?.type === "intersection" && member.type.types[0];
  const narrowed = first && first.type === "reflection" && first.declaration.signatures?.[0];
  if (narrowed) return [{ ...callOf(shown, narrowed), about: aboutOf(member) }];
  const value = getSignature ?? member;
  return [{ code: `${shown}: ${value.type}`, about: aboutOf(value) }];
}

/** The declarations leave out internal constructors, and TypeDoc then makes one up. @param {Declaration} member */
const isMadeUp = ({ kind, signatures }) =>
  kind === ReflectionKind.Constructor && !signatures?.[0].parameters?.length;

/** Objects that a type spells out, whose fields may have comments. @param {import("typedoc").SomeType | undefined} type @returns {Declaration[]} */
function fieldsIn(type) {
  if (type?.type === "reflection") return type.declaration.children ?? [];
  return type?.type === "intersection" || type?.type === "union"
    ? type.types.flatMap(fieldsIn)
    : [];
}

/** Members go in the order of their use: making one, then predicting. @param {Declaration} member */
function placeOf({ name, flags, kind }) {
  if (flags.isStatic || kind === ReflectionKind.Constructor) return name === "restore" ? 2 : 0;
  return name === "predict" || name === "decide" ? 1 : 3;
}

/** @param {Declaration} declared @returns {Entry} */
function entryOf(declared) {
  const { name, kind, type, children, extendedTypes, typeParameters } = declared;
  const generics = [declared, ...(declared.signatures ?? [])].flatMap(
    (one) => one.typeParameters?.map(({ name }) => name) ?? [],
  );
  if (kind === ReflectionKind.Function)
    return { name, generics, lines: linesOf(declared), members: [] };
  const word =
    kind === ReflectionKind.Variable
      ? "const"
      : kind === ReflectionKind.Class
        ? "class"
        : kind === ReflectionKind.Interface
          ? "interface"
          : "type";
  const parents = extendedTypes?.filter(
    (parent) => parent.type === "reference" && parent.reflection,
  );
  const rest = type
    ? `${word === "const" ? ":" : " ="} ${type}`
    : parents?.length
      ? ` extends ${parents.join(", ")}`
      : "";
  const members = children?.filter((member) => !isMadeUp(member)) ?? fieldsIn(type).filter(aboutOf);

  return {
    name,
    generics,
    lines: [{ code: `${word} ${name}${angled(typeParameters)}${rest}`, about: aboutOf(declared) }],
    members: members.toSorted((a, b) => placeOf(a) - placeOf(b)).flatMap(linesOf),
  };
}

const [types, tsconfig] = process.argv.slice(2);
const areas = readdirSync(types).map((area) => join(types, area, "index.d.ts"));
const entryPoints = [...areas.filter(existsSync), join(types, "restore.d.ts")];
const compilerOptions = { module: "preserve", lib: ["esnext"], types: [] };
writeFileSync(tsconfig, JSON.stringify({ compilerOptions, files: entryPoints }));

const app = await Application.bootstrap(
  {
    entryPoints,
    tsconfig,
    readme: "none",
    logLevel: "Error",
    skipErrorChecking: true,
    excludeExternals: true,
    excludeProtected: true,
    sort: ["kind", "source-order"],
    kindSortOrder: ["Function", "Class", "Variable"],
  },
  [new TSConfigReader()],
);
const project = await app.convert();
if (!project?.children) throw new Error(`TypeDoc found no API in ${types}`);
const entries = project.children.map(({ name, children = [] }) => [name, children.map(entryOf)]);
console.log(JSON.stringify(Object.fromEntries(entries)));
