"""Training a large teacher, and distilling it into a pruned student, as resumable steps."""
