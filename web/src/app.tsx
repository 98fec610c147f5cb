import type { ComponentType, JSX } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { downloading } from "../../workbench/base/download";
import { type SceneEntry, scenes } from "./scenes";
import { useAddress } from "./state/address";
import { Button } from "./ui/controls";
import { Notice } from "./ui/notice";

function Tabs({ current }: { current: SceneEntry }): JSX.Element {
  return (
    <nav aria-label="Scenes">
      {scenes.map((scene, index) => (
        <a
          key={scene.id}
          href={`#/${scene.id}`}
          class={`tab-${scene.id}`}
          aria-current={scene === current ? "page" : undefined}
        >
          <span aria-hidden="true">{index + 1}</span>
          {scene.name}
        </a>
      ))}
    </nav>
  );
}

function LoadedScene({ scene }: { scene: SceneEntry }): JSX.Element {
  const [loaded, setLoaded] = useState<{ default: ComponentType }>();
  const [loadError, setLoadError] = useState<Error>();
  const [drawError] = useErrorBoundary();
  useEffect(
    () => void downloading("This scene", scene.load()).then(setLoaded, setLoadError),
    [scene],
  );
  const problem = loadError?.message ?? (drawError && `This scene stopped: ${drawError.message}`);
  if (problem) {
    return (
      <Notice problem>
        {problem} <Button onClick={() => location.reload()}>Reload</Button>
      </Notice>
    );
  }
  if (!loaded) return <p class="loading">Loading…</p>;
  const next = scenes[scenes.indexOf(scene) + 1];
  return (
    <>
      <loaded.default />
      <p class="onward">
        <a href={scene.page}>
          <small>Manual</small> Read how this works
        </a>
        {next && (
          <a href={`#/${next.id}`}>
            <small>Next</small> {next.name} →
          </a>
        )}
      </p>
    </>
  );
}

export function App(): JSX.Element {
  const { scene: id, visit } = useAddress();
  const named = scenes.find((entry) => entry.id === id);
  const scene = named ?? scenes[0];
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${scene.name} · Coverset playground`;
    if (visit === 0) return;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [scene, visit]);
  return (
    <>
      <header class="masthead">
        <a class="brand" href={`#/${scenes[0].id}`}>
          <img src="icon.svg" alt="" width="26" height="26" />
          Coverset <small>conformal prediction, live</small>
        </a>
        <Tabs current={scene} />
        <a class="manual" href="manual/index.html">
          Manual
        </a>
      </header>
      <main ref={main} tabIndex={-1}>
        {id !== "" && !named && <Notice>The link names no scene, so this is the first one.</Notice>}
        <LoadedScene key={visit} scene={scene} />
      </main>
      <footer>
        Every number here comes from the <code>coverset</code> package, running as WebAssembly in
        your browser. Licences: <a href="notice.txt">the package</a> and{" "}
        <a href="licences.txt">this page</a>.
      </footer>
    </>
  );
}
