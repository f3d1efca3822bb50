// For each reason why something was not read: a title, and what would mend it.

import { h } from "../../dom.js";

const code = (text) => h("code", {}, text);
const BY_NAME = "To index one anyway, add it by its path.";
const RETRIED = "recall tries again by itself. Closing other programs may help.";
const PERMISSION =
  "Check the permissions, and that no other program has it locked. On a Mac, allow the program " +
  "that runs recall in System Settings, under Privacy & Security. Then update the folder.";

/** In the order in which they are shown: what a person can mend comes first. */
export const remedies = ({ maxFileMb, home }) => ({
  scan: ["Scans", "They have no typed text. OCR reads them."],
  picture: ["Pictures", "OCR reads any text in them, such as a photographed receipt."],
  encrypted: [
    "Locked with a password",
    ["For PDF and Office files, run ", code("recall unlock PATH"), " in a terminal."],
  ],
  needs_libreoffice: ["In an old format", "Install LibreOffice, then update the folder."],
  placeholder: [
    "Only in the cloud",
    "Download them, or have your cloud drive keep them on this computer. They are then read.",
  ],
  too_large: [
    "Too large",
    [
      `The limit for a file is ${maxFileMb} MB. To raise it, set `,
      code("max_file_mb"),
      " under ",
      code("plugins.entries.recall.settings"),
      ` in the config.yaml of ${home}. The limits on what a file unpacks to are fixed.`,
    ],
  ],
  no_access: ["No permission to read", PERMISSION],
  unreadable: ["No permission to look inside", PERMISSION],
  damaged: ["Damaged", "Open one in its own program and save it again, or restore a backup."],
  missing_library: ["A reader is not installed", ["Run ", code("recall doctor"), " to see which."]],
  timeout: ["Took too long to read", RETRIED],
  memory: ["Took too much memory", RETRIED],
  crashed: ["The reader crashed", "recall tries again by itself. Saving it afresh may help."],
  earlier_text: ["Could not be read again", "Their earlier text is still found meanwhile."],
  partly_read: ["Partly read", "Their text is found, but for the parts named here."],
  unknown_type: ["Of a kind that recall does not read", "If one has text, save it as a PDF."],
  empty: ["Without any text", "There is nothing to mend."],
  too_deep: ["The path is too long", "Move them higher up."],
  skipped_folder: ["Programs’ folders", BY_NAME],
  gitignore: ["Ignored by a software project", BY_NAME],
  discarded_mail: ["Trash and spam", BY_NAME],
  linked_folder: ["Links to other folders", BY_NAME],
  secret_name: ["Named like a password or a key", "If one holds no secret, rename it."],
  secret_content: ["Holding a password or a key", "recall never keeps a credential."],
  secret_folder: ["Folders of passwords or keys", "If one holds no secret, rename it."],
  excluded: ["Excluded by you", ["They match the ", code("excludes"), " setting."]],
  transcripts: ["Transcripts", "Only their own profile reads them, with memory on."],
  hermes_home: ["Hermes’s own folder", "It holds keys and sessions, and is never read."],
  application_data: ["Application data", "It is never read. Export what you need from it."],
});
