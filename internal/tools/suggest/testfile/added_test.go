package testfile

import "testing"

func TestARowIsThereOnlyIfAllOfItIs(t *testing.T) {
	const file = `package p

var first = []row{
	{
		in:   1,
		want: "a",
	},
	{
		in:   2,
		want: "b",
	},
}

func TestSecond(t *testing.T) {
	check(t, 3, "c") // A comment.
}
`
	for rows, want := range map[string]bool{
		"{\nin: 2,\nwant: \"b\",\n},\n":                     true,
		"{\nin: 1,\nwant: \"b\",\n},\n":                     false,
		"{\nin: 1,\nwant: \"a\",\n},\ncheck(t, 3, \"c\")\n": true,
		"{\nin: 1,\nwant: \"a\",\n},\ncheck(t, 3, \"d\")\n": false,
		"heck(t, 3, \"c\")\n":                               false,
	} {
		if got := HasRows([]byte(file), rows); got != want {
			t.Errorf("%q: got %t", rows, got)
		}
	}
}
