// Of a folder that the operator chooses, sends only the few files that describe the project.

import { say } from "/static/toast.js";

const WANTED = /^[^/]+\/(readme(\.\w+)?|pyproject\.toml|setup\.cfg|pkg-info|cargo\.toml|package\.json)$/i;
const [readme, folder] = document.querySelectorAll("input[type=file]");

readme.addEventListener("change", () => (folder.value = ""));

folder.addEventListener("change", () => {
  const chosen = [...folder.files];
  const wanted = new DataTransfer();
  for (const file of chosen.filter((each) => WANTED.test(each.webkitRelativePath))) {
    wanted.items.add(new File([file], file.name));
  }
  folder.files = wanted.files;
  readme.value = "";
  if (wanted.files.length || !chosen.length) return;
  say("That folder has no README, and no package metadata.", null, true);
});
