package reporttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Validate checks a document against one of the schemas that .ci/schemas fetches, or skips the test without them.
func Validate(t testing.TB, schemaFile, document string) {
	t.Helper()
	dir := os.Getenv("GOMUT_TEST_SCHEMAS")
	if dir == "" {
		t.Skip("no schemas to validate against: set GOMUT_TEST_SCHEMAS=$(.ci/schemas)")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(dir, schemaFile))
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(value); err != nil {
		t.Error(err)
	}
}
