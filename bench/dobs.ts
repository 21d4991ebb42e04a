import { sharedPath } from "../test/support/shared.ts";

export const DOBS: string = sharedPath("data/trials/dobs2017_face_form_motion.csv");

export const DOBS_COMMAND = [
  "analyze",
  DOBS,
  ..."--subject subject --cues form,motion --response response --by old:form".split(" "),
];
