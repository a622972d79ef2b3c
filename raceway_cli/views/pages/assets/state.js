// The state of a game that has no drawing, in the place of the circuit.

class StateSheet {
  constructor(replay) {
    this.list = document.querySelector("#state");
    // A frame holds only the fields that it changes.
    let state = {};
    this.states = new Map(replay.frames.map((frame) => {
      const shown = { ...state, ...frame.state };
      if (frame.kind !== "mistake") state = shown;
      return [frame, shown];
    }));
    this.opening = replay.frames[0];
  }

  show(frame) {
    const rows = Object.entries(this.states.get(frame)).map(([name, value]) => {
      const changed = frame !== this.opening && Object.hasOwn(frame.state, name);
      const parts = [element("dt", "", name), element("dd", "", value)];
      return element("div", changed ? "changed" : "", ...parts);
    });
    this.list.replaceChildren(...rows);
  }
}
