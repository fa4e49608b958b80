import { useQuery } from "@tanstack/react-query";
import { createElement, type ComponentType } from "react";

import { Unready } from "./Unready";

let count = 0;

/** Like `lazy`, but without Suspense, which holds a page back for 300 ms however soon its code arrives. */
export function onDemand<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  const queryKey = ["code", count++];
  return function OnDemand(props: Props) {
    const code = useQuery({ queryKey, queryFn: load, staleTime: Infinity, gcTime: Infinity, structuralSharing: false });
    return code.data ? createElement(code.data.default, props) : <Unready query={code} />;
  };
}
