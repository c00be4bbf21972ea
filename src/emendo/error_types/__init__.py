"""Classification and explanation of the error that an edit corrects."""
