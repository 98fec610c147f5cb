import { render } from "preact";
import { App } from "./app";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/content.css";
import "./styles/charts.css";
import "./styles/legend.css";
import "./styles/tables.css";
import "./styles/sets.css";
import "./styles/your-data.css";

render(<App />, document.getElementById("app") as HTMLElement);
