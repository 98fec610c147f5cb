// Cells that hold no value. The package has the list of them, and files add two rules.
import { isMissing } from "coverset";

/** Word processors and spreadsheets set a hyphen as an en dash, here as in a negative number. */
export const lacksLabel = (cell: string): boolean => isMissing(cell.replace("–", "-"));

/** Python writes "None" for a number or a date that it lacks. Among labels, it may well be a class. */
export const lacksValue = (cell: string): boolean =>
  lacksLabel(cell) || /^none$/i.test(cell.trim());
