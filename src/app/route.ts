import { useEffect, useState } from "preact/hooks";

/** The part of the address after `#`, which a browser sends to no server: `#/page/topic?name=value`. */
export interface Route {
  page: string;
  topic: string;
  query: URLSearchParams;
}

function currentRoute(): Route {
  const [path, query] = location.hash.split("?");
  const [, page = "", topic = ""] = path.split("/");
  return { page, topic, query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
