package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

// sampleFolder has text, and what else gathers in a folder of it.
var sampleFolder = map[string]string{
	"a/z.txt": "one", "a-b.md": "*two*", "b.csv": "id,text\n1,row three\n",
	"_SUCCESS": "done", "_temporary/0/part": "draft", ".git/HEAD": "ref", "__MACOSX/a": "fork",
	"photo.png": "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x01\x00\x02\x00\x03", "old.vec": "2 2\ncat 0.1 0.2\ndog 0.3 0.4\n",
}

const sampleFolderText = "one/two/row three"

func writeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		testenv.WriteFile(t, dir, name, content)
	}
	return dir
}

// backwards returns the names in an order that no folder has.
func backwards(files map[string]string) []string {
	names := slices.Sorted(maps.Keys(files))
	slices.Reverse(names)
	return names
}

func zipOf(t testing.TB, files map[string]string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range backwards(files) {
		testenv.Must(io.WriteString(testenv.Must(w.Create(name))(t), files[name]))(t)
	}
	testenv.Check(t, w.Close())
	return packed.String()
}

func tarOf(t testing.TB, files map[string]string) string {
	t.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, name := range backwards(files) {
		testenv.Check(t, w.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(files[name]))}))
		testenv.Must(io.WriteString(w, files[name]))(t)
	}
	testenv.Check(t, w.Close())
	return packed.String()
}

func gzipOf(t *testing.T, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testenv.Must(io.WriteString(w, content))(t)
	testenv.Check(t, w.Close())
	return packed.String()
}

func TestAnArchiveReadsAsItsFolder(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		writeFolder(t, sampleFolder),
		testenv.WriteFile(t, dir, "a.zip", zipOf(t, sampleFolder)),
		testenv.WriteFile(t, dir, "download", zipOf(t, sampleFolder)),
		testenv.WriteFile(t, dir, "a.tar", tarOf(t, sampleFolder)),
		testenv.WriteFile(t, dir, "a.tgz", gzipOf(t, tarOf(t, sampleFolder))),
	} {
		got, notes, err := textAt(t, Options{}, path)
		if got != sampleFolderText {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
		for _, want := range []string{"as hidden", "_SUCCESS", "_temporary", "as vectors: " + filepath.Join(path, "old.vec"), "as not text: " + filepath.Join(path, "photo.png")} {
			if !strings.Contains(notes, want) {
				t.Errorf("%s: the notes lack %q:\n%s", path, want, notes)
			}
		}
		if got, _, err := textAt(t, Options{Include: []string{"*.TXT"}}, path); got != "one" {
			t.Errorf("%s with `include`: got %q, %v", path, got, err)
		}
	}
}

func TestAnArchiveBesideItsFilesIsReadOnce(t *testing.T) {
	dir := writeFolder(t, map[string]string{"set/a.txt": "one", "set.zip": zipOf(t, map[string]string{"a.txt": "one", "b.txt": "two"})})
	for _, include := range [][]string{nil, {"*.zip"}} {
		if got, _, err := textAt(t, Options{Include: include}, dir); got != "one/two" {
			t.Errorf("%v: got %q, %v", include, got, err)
		}
	}
}

func TestLinksAreReadOnceAndOutputsNever(t *testing.T) {
	dir := writeFolder(t, map[string]string{"v1/a.txt": "one", "z.txt": "three", "out.txt": "result", "m.npy": "\x93NUMPY", "m.words.txt": "cat"})
	outside := writeFolder(t, map[string]string{"b.txt": "two"})
	for link, target := range map[string]string{"latest": "v1", "a.txt": "z.txt", "v1/up": "..", "w": outside, "x": outside} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	opts := Options{Outputs: []string{filepath.Join(dir, "out.txt")}}
	if got, notes, err := textAt(t, opts, dir); got != "one/two/three" || !strings.Contains(notes, "already read under another name") {
		t.Errorf("got %q, %q, %v", got, notes, err)
	}
	if got, _, err := textAt(t, Options{Include: []string{"v1/*"}}, dir); got != "one" {
		t.Errorf("by its own name: got %q, %v", got, err)
	}
}

func TestFaultyArchivesAreRefused(t *testing.T) {
	files := map[string]string{"a.txt": strings.Repeat("some words\n", 200)}
	zipped, tarred := zipOf(t, files), tarOf(t, files)

	var zipBomb, tarBomb bytes.Buffer
	w := zip.NewWriter(&zipBomb)
	testenv.Must(w.CreateRaw(&zip.FileHeader{Name: "a.txt", Method: zip.Deflate, UncompressedSize64: 2 << 30}))(t)
	testenv.Check(t, w.Close())
	testenv.Check(t, tar.NewWriter(&tarBomb).WriteHeader(&tar.Header{Name: "a.txt", Size: 2 << 30}))

	for _, c := range [][3]string{
		{"cut.zip", zipped[:len(zipped)-30], "cut short or damaged"},
		{"flipped.zip", zipped[:45] + "x" + zipped[46:], "cut short or damaged"},
		{"cut.tar", tarred[:1000], "cut short or damaged"},
		{"cut.tgz", strings.TrimSuffix(gzipOf(t, tarred), "\x00"), "cut short or damaged"},
		{"nested.zip", zipOf(t, map[string]string{"inner.zip": zipped}), "unpack it"},
		{"letter.docx", zipOf(t, map[string]string{"word/document.xml": "<a/>", "[Content_Types].xml": "<a/>"}), "Office document"},
		{"bomb.zip", zipBomb.String(), "more than the limit of 1.0 GiB"},
		{"bomb.xlsx", zipBomb.String(), "more than the limit of 1.0 GiB"},
		{"bomb.tgz", gzipOf(t, tarBomb.String()), "more than the limit of 1.0 GiB"},
	} {
		_, _, err := textAt(t, Options{}, testenv.WriteFile(t, t.TempDir(), c[0], c[1]))
		if message := fmt.Sprint(err); !strings.Contains(message, c[0]) || !strings.Contains(message, c[2]) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[2])
		}
	}
}

func FuzzArchive(f *testing.F) {
	files := map[string]string{"a/b.txt": "one", "_c": "two", "../d.md": "three"}
	f.Add(zipOf(f, files))
	f.Add(tarOf(f, files))
	f.Fuzz(func(t *testing.T, content string) {
		defer testenv.Frugal(t)()
		path := testenv.WriteFile(t, t.TempDir(), "archive", content)
		docs, _, _ := documentsAt(t, Options{}, path)
		for _, doc := range docs {
			if !strings.HasPrefix(doc.Place.File, path) {
				t.Fatalf("%q lies outside its archive", doc.Place.File)
			}
		}
	})
}
