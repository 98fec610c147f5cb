// The pieces that every scene is laid out from.
import type { ComponentChildren, JSX } from "preact";
import { Notice } from "./notice";

interface Parent {
  children: ComponentChildren;
}

export function Intro(props: Parent & { title: string; notes: string[] }): JSX.Element {
  return (
    <>
      {props.notes.length > 0 && <Notice>{props.notes.join(" ")}</Notice>}
      <div class="intro">
        <h1>{props.title}</h1>
        <p>{props.children}</p>
      </div>
    </>
  );
}

export type Swatch =
  | "set"
  | "point"
  | "miss"
  | "calibration"
  | "model"
  | "target"
  | "unbounded"
  | "empty"
  | "deferred"
  | "bar"
  | "trace"
  | "past"
  | "calibration-trace"
  | "ring"
  | "event"
  | "size-0"
  | "size-1"
  | "size-2"
  | "size-3";

export function Legend({ items }: { items: Partial<Record<Swatch, string | false>> }): JSX.Element {
  return (
    <ul class="legend">
      {Object.entries(items).map(
        ([swatch, text]) =>
          text && (
            <li key={swatch}>
              <i class={`swatch-${swatch}`} />
              {text}
            </li>
          ),
      )}
    </ul>
  );
}

export function Card(
  props: Parent & {
    title: string;
    /** How many of the page's twelve columns it takes on a wide screen. */
    columns?: 3 | 4 | 5 | 6 | 7 | 8 | 12;
    about?: ComponentChildren;
    actions?: ComponentChildren;
  },
): JSX.Element {
  return (
    <section class={`card columns-${props.columns ?? 12}`} aria-label={props.title}>
      <header>
        <div>
          <h2>{props.title}</h2>
          {props.about && <p>{props.about}</p>}
        </div>
        {props.actions && <div class="actions">{props.actions}</div>}
      </header>
      {props.children}
    </section>
  );
}

export function Stats({ children }: Parent): JSX.Element {
  return <dl class="stats">{children}</dl>;
}

export function Stat(props: {
  label: string;
  value: string;
  detail?: string;
  tone?: "set" | "miss" | "calibration";
}): JSX.Element {
  return (
    <div>
      <dt>{props.label}</dt>
      <dd class={`value ${props.tone ?? ""}`} data-stat={props.label}>
        {props.value}
      </dd>
      {props.detail && <dd>{props.detail}</dd>}
    </div>
  );
}

/** What the package has to say about a result. */
export function Warnings({ of }: { of: readonly { message: string }[] }): JSX.Element | null {
  const messages = new Set(of.map(({ message }) => message));
  return messages.size > 0 ? <Notice>{[...messages].join(" ")}</Notice> : null;
}

/** A region that may scroll sideways, which a keyboard must be able to reach. */
export function Scroller(props: Parent & { label: string }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
    <section class="scroller" aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}

export function Credit({ children }: Parent): JSX.Element {
  return <p class="credit">{children}</p>;
}
