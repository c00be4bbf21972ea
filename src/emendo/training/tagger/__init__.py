"""Training the edit tagger: from annotated corpora, and by distillation from a teacher."""
