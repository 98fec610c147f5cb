import type { AnswerGate } from "coverset";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../../../workbench/base/format";
import { SetChips, Verdict } from "../../ui/chips";
import { Button } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card } from "../../ui/layout";
import { useJob } from "../../worker/use-job";

const FIRST_QUESTION = "The zip on my new tent broke on the first night.";

export function Ask({ gate }: { gate: AnswerGate }): JSX.Element {
  const [asked, setAsked] = useState<{ question: string }>();
  const job = useJob("askModel", asked);
  const decision = job.latest && gate.decide(job.latest.candidates);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    setAsked({
      question: String(new FormData(event.currentTarget as HTMLFormElement).get("question")),
    });
  };
  return (
    <Card
      title="Ask it yourself"
      about="The model runs in your browser, so what you type stays here. The promise covers only questions like the recorded ones."
      columns={5}
    >
      {decision ? (
        <>
          <form class="ask" onSubmit={submit}>
            <input
              type="text"
              name="question"
              aria-label="Your question"
              defaultValue={asked?.question}
              maxLength={500}
              autocomplete="off"
            />
            <button type="submit" class="primary">
              Ask
            </button>
          </form>
          <div class="reply" aria-live="polite">
            <p>
              <Verdict decision={decision} /> <SetChips {...decision} />
            </p>
            <p class="credit">{decision.message}</p>
            <dl class="by-group">
              {job.latest?.candidates.map(({ answer, probability }) => (
                <div key={answer}>
                  <dt>{answer}</dt>
                  <dd class="share">
                    <div>
                      <i
                        class={decision.set.includes(answer) ? "size-3" : "outside"}
                        style={{ width: percent(probability) }}
                      />
                    </div>
                    <span data-stat={answer}>{percent(probability)}</span>
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        </>
      ) : (
        <div class="invitation">
          <Button
            primary
            disabled={job.status === "running"}
            onClick={() => (asked ? job.retry() : setAsked({ question: FIRST_QUESTION }))}
          >
            Load the model
          </Button>
          <p>
            This downloads 23&nbsp;MB from huggingface.co, and an 11&nbsp;MB runtime from this site.
            It is the only request that the playground ever makes to another site.
          </p>
        </div>
      )}
      <JobStatus job={job} doing={decision ? "Asking" : "Loading the model"} />
    </Card>
  );
}
