// Package gocomments makes the demo's corpus from the comments of Go's standard library.
package gocomments

import (
	"bytes"
	"cmp"
	"context"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/parallel"
)

// Find returns the folder of the standard library's source, if Go is installed.
func Find(ctx context.Context) (dir string, found bool) {
	root := os.Getenv("GOROOT")
	if root == "" {
		out, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
		if err != nil {
			return "", false
		}
		root = strings.TrimSpace(string(out))
	}
	dir, err := filepath.EvalSymlinks(filepath.Join(root, "src"))
	return dir, err == nil
}

// Read returns the comments of the Go files under dir, a paragraph a line. A
// paragraph that is repeated, such as a licence, comes once.
func Read(ctx context.Context, dir string) (io.Reader, error) {
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return filepath.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, ".go"):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	files := make([][]string, len(paths))
	err = parallel.Try(0, len(paths), func(_, i int) error {
		source, err := os.ReadFile(paths[i])
		if !bytes.Contains(source[:min(len(source), 1024)], []byte("DO NOT EDIT")) {
			files[i] = paragraphs(source)
		}
		return cmp.Or(err, ctx.Err())
	})
	var text bytes.Buffer
	seen := map[string]bool{}
	for _, paragraph := range slices.Concat(files...) {
		if !seen[paragraph] {
			seen[paragraph] = true
			text.WriteString(strings.ToValidUTF8(paragraph, " ") + "\n")
		}
	}
	return &text, err
}

// paragraphs joins each run of // comments, leaving out directives and indented code.
func paragraphs(source []byte) (list []string) {
	var (
		s     scanner.Scanner
		lines []string
	)
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	for kind := token.ILLEGAL; kind != token.EOF; {
		var text string
		_, kind, text = s.Scan()
		if line, prose := strings.CutPrefix(text, "// "); kind == token.COMMENT && prose {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			list, lines = append(list, strings.Join(lines, " ")), lines[:0]
		}
	}
	return list
}
