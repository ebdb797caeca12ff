"""Training: the corpus reader, optimizers, resumable runs, distillation and fine-tuning."""
