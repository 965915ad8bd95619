// The page of what changed.
import { applyStyles, byId } from "./common.js";
import { setUpImages } from "./images.js";

applyStyles();
if (byId("images")) setUpImages(byId("images"));
