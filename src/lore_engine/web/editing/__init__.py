"""The pages on which the author changes the world: each builds a form, and takes it when it is sent."""
