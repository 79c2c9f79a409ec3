import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button, Empty } from "../ui";

/** Keeps a fault in one part from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} title="This could not be shown">
        <p role="alert">{this.state.error.message}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
