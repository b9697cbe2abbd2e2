"""What a scene shows from eye height: ground materials, props and water."""
