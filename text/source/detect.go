package source

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/internal/signature"
)

// otherXML is recognised only to be refused.
const otherXML Format = "xml"

var formatOfExtension = map[string]Format{
	".html": htmlPage, ".htm": htmlPage, ".xhtml": htmlPage,
	".md": markdown, ".markdown": markdown,
	".srt": subtitles, ".vtt": subtitles, ".ssa": subtitles, ".ass": subtitles,
	".conllu": conllu,
	".csv":    commaSeparated, ".tsv": tabSeparated, ".tab": tabSeparated,
	".json": JSON, ".jsonl": JSON, ".ndjson": JSON,
}

// textSignature is how the files of a format start.
type textSignature struct {
	format Format
	start  *regexp.Regexp
}

// textSignatures are compiled on first use, since queries need none of them.
var textSignatures = sync.OnceValue(func() []textSignature {
	const prolog = `(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*`
	return []textSignature{
		{JSON, regexp.MustCompile(`^(\[\s*)?\{\s*"[^"\n]*"\s*:`)},
		{htmlPage, regexp.MustCompile(`(?is)^` + prolog + `<(!doctype html|html|head|body|sami)\b`)},
		{wikipedia, regexp.MustCompile(`(?s)^` + prolog + `<mediawiki\b`)},
		{wikiExtractor, regexp.MustCompile(`^<doc id="[^"]*"[^>]* title="`)},
		{otherXML, regexp.MustCompile(`^<\?xml`)},
		{subtitles, regexp.MustCompile(`^(WEBVTT\b|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)`)},
		{conllu, regexp.MustCompile(`^(#[^\r\n]*[\r\n]+)*1(-\d+)?(\t[^\t\r\n]+){5}\t(\d+|_)(\t[^\t\r\n]+){3}[\r\n]`)},
	}
})

// textFormat tells a file's format by its content where that is sure, and otherwise by its name.
func textFormat(e Entry, head []byte, whole bool, opts Options) Format {
	start := bytes.TrimSpace(head)
	if len(start) == 0 {
		return Text
	}
	start = start[:min(len(start), 4096)]
	for _, known := range textSignatures() {
		if known.start.Match(start) {
			return known.format
		}
	}
	ext := extension(e.Name())
	switch {
	case isLabelledLine(start) && ext != ".csv":
		return fastText
	case formatOfExtension[ext] != "":
		return formatOfExtension[ext]
	case ext == ".xml" && start[0] == '<':
		return otherXML
	case opts.describesTable() && !e.Found, looksLikeTable(head, whole):
		return commaSeparated
	}
	return Text
}

// binaryFormat returns the format of a table that is not written in characters, or "".
func binaryFormat(e Entry, head []byte) Format {
	switch {
	case bytes.HasPrefix(head, []byte("PAR1")) && bytes.IndexByte(head, 0) >= 0:
		return Parquet
	case signature.IsZip(head) && isWorkbook(e.Name(), head):
		return workbook
	}
	return ""
}

// extension returns a name's extension in lower case, passing over that of a compression.
func extension(name string) string {
	name = strings.ToLower(name)
	switch ext := filepath.Ext(name); ext {
	case ".gz", ".bz2", ".xz", ".zst":
		return filepath.Ext(strings.TrimSuffix(name, ext))
	default:
		return ext
	}
}

// firstZipMember returns the start of a zip from the name of its first member on.
func firstZipMember(head []byte) string {
	const nameAt = 30
	return string(head[min(len(head), nameAt):min(len(head), nameAt+32)])
}

// isOfficeDocument knows by its first member a zip that is one document: Office
// Open XML, which may start with any of its parts, OpenDocument or EPUB.
func isOfficeDocument(head []byte) bool {
	for _, part := range []string{"[Content_Types].xml", "_rels/", "docProps/", "xl/", "word/document", "ppt/presentation", "mimetype"} {
		if strings.HasPrefix(firstZipMember(head), part) {
			return true
		}
	}
	return false
}

// isWorkbook tells an .xlsx file from other zips.
func isWorkbook(name string, head []byte) bool {
	ext := extension(name)
	return ext == ".xlsx" || ext == ".xlsm" || isOfficeDocument(head) && (bytes.Contains(head, []byte("xl/workbook.xml")) || bytes.Contains(head, []byte("xl/worksheets/")))
}
