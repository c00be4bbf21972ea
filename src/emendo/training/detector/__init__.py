"""Training the LSTM error detector."""
