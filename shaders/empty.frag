// For asking whether any of the box is in sight.

void main() {}
