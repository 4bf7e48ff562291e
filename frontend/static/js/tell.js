import { $ } from "./dom.js";
import { storyForm } from "./story-form.js";

const place = $("#telling");
place.append(
  storyForm({
    label: "Your story",
    placeholder: "Lady Agatha sold her piano to a sailor. He paid in gold and left London the same night.",
    room: Number(place.dataset.limit),
  }),
);
