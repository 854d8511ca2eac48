"""The order of telling: from what files and tools say of scenes to numbered chapters, and back."""
