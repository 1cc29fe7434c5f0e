// Linking this program is the test. Running it shows that the loader finds every name too.
int main() { return 0; }
