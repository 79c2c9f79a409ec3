export * from "./address";
export * from "./controls";
export * from "./format";
export * from "./states";
export * from "./toasts";
