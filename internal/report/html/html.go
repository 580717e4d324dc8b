// Package html writes the report as one page that needs no network.
//
// The page holds the scripts and styles from assets, an [index] as JSON, and a [fileDetail] for each source file as gzipped JSON
// in base64. The script reads the index when the page opens, and unpacks a file's detail only when it shows that file, so a large
// report opens quickly.
package html

import (
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

//go:embed assets
var assets embed.FS

// The content security policy lets the page run its own script and nothing else, and load nothing.
const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gomut report</title>
<style>%s</style>
%s`

// A Page holds the settings of the report.
type Page struct {
	// MaxFindings is how many findings the page lists until the reader asks for more.
	MaxFindings int
}

// Write writes rep, with the sources inside.
func (p Page) Write(w io.Writer, rep *result.Report, tree *source.Tree) error {
	script := concat("dom.js", "model.js", "address.js", "map.js", "tree.js", "findings.js", "guide.js", "overview.js",
		"mutant.js", "source.js", "header.js", "app.js")
	hash := sha256.Sum256([]byte(script))
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, head, base64.StdEncoding.EncodeToString(hash[:]), concat("page.css", "overview.css", "findings.css", "source.css"), concat("body.html"))

	groups := tree.ByFile(rep.Mutants)
	fmt.Fprint(out, `<script type="application/json" id="index">`)
	if err := json.NewEncoder(out).Encode(newIndex(rep, groups, min(p.MaxFindings, len(rep.Findings)))); err != nil { // The encoder escapes "<", so no text can end the element.
		return err
	}
	fmt.Fprintln(out, "</script>")

	zip := gzip.NewWriter(nil)
	for i, group := range groups {
		fmt.Fprintf(out, `<script type="application/gzip" id="file-%d">`, i)
		text := base64.NewEncoder(base64.StdEncoding, out)
		zip.Reset(text)
		if err := errors.Join(json.NewEncoder(zip).Encode(newFileDetail(group)), zip.Close(), text.Close()); err != nil {
			return err
		}
		fmt.Fprintln(out, "</script>")
	}
	fmt.Fprintf(out, "<script type=\"module\">%s</script>\n</html>\n", script)
	return out.Flush()
}

func concat(names ...string) string {
	var b strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // The names are constants, so only a broken build gets here.
		}
		b.Write(text)
	}
	return b.String()
}
