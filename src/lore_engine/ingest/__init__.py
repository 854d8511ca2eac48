"""The only writer: validate, diff, bind and commit."""
