package wordloom_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

const module = "github.com/wordloom/wordloom"

// layers lists the folders from the lowest. One imports only itself and lower ones.
var layers = [][]string{
	{"internal"},
	{"option", "cluster"},
	{"text", "index"},
	{"embedding"},
	{"recommend", "classify"},
	{"format", "eval", "search", "senses", "study", "thesaurus", "view"},
	{"train"},
	{"spark"},
	{""},
	{"server"},
	{"view/explore"},
	{"cmd", "bench"},
}

// folderOf returns the most specific folder of [layers] that holds a package, and its layer.
func folderOf(t *testing.T, pkg string) (folder string, layer int) {
	path := strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/")
	for folder = path; ; folder = filepath.ToSlash(filepath.Dir(folder)) {
		if layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, folder) }); layer >= 0 {
			return folder, layer
		}
		if folder == "." {
			t.Fatalf("%s is in no layer", pkg)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for line := range strings.Lines(testenv.Run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		packages := strings.Fields(line)
		folder, layer := folderOf(t, packages[0])
		for _, imported := range packages[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			if other, otherLayer := folderOf(t, imported); other != folder && otherLayer >= layer {
				t.Errorf("%s imports %s, which is not below it", packages[0], imported)
			}
		}
	}
}

func TestThePartsThatQueryImportNoTrainer(t *testing.T) {
	deps := testenv.Run(t, "go", "list", "-deps", "./embedding", "./format", "./eval", "./recommend", "./classify/...")
	for _, heavy := range []string{"wordloom/train", "internal/sgd", "text/corpus", "cobra", "kagome", "gonum"} {
		if strings.Contains(deps, heavy) {
			t.Errorf("a program that only queries would link %s", heavy)
		}
	}
}

// The root package imports everything, so here it is the linker that must leave it out.
func TestAProgramThatOnlyQueriesLinksNoTrainerOrDictionary(t *testing.T) {
	if testing.Short() {
		t.Skip("links a program")
	}
	program := filepath.Join(t.TempDir(), "query.exe")
	testenv.Run(t, "go", "build", "-o", program, "./testdata/query")
	if got := testenv.Run(t, program, "testdata/v1/default.wl"); got == "" {
		t.Error("it found no neighbour")
	}
	symbols := testenv.Run(t, "go", "tool", "nm", program)
	for _, heavy := range []string{"word2vec.Train", "glove.Train", "lm.Train", "classifier.Train", "nextitem.Train", "sgd.(", "chart.(", "kagome-dict-ko", "ipa.dictsrc", "gse.zh", "cobra"} {
		if strings.Contains(symbols, heavy) {
			t.Errorf("it links %s", heavy)
		}
	}
}
