package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/thesaurus"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"wordloom": func() { os.Exit(run()) }})
}

type testKey struct{}

// TestScripts runs the program as testdata/*.txtar say. Each finds topics.txt,
// which is [testenv.Topics].
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			testenv.WriteFile(t, env.WorkDir, "topics.txt", testenv.Topics(8000))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS COMMAND... runs a command that must fail with that status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); err == nil || !strings.HasSuffix(err.Error(), "status "+args[0]) {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
			"need-wordnet": func(ts *testscript.TestScript, _ bool, _ []string) {
				if _, err := thesaurus.Open(""); err != nil {
					testenv.Missing(ts.Value(testKey{}).(testing.TB), "WordNet's files")
				}
			},
			// many N FILE FORMAT writes N lines, each of three numbers that differ from line to line.
			"many": func(ts *testscript.TestScript, _ bool, args []string) {
				n, err := strconv.Atoi(args[0])
				ts.Check(err)
				var text []byte
				for i := range n {
					text = append(fmt.Appendf(text, args[2], i, i*7%n, i*13%n), '\n')
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), text, 0o644))
			},
			// write FILE TEXT writes a file, with Go's escapes in TEXT.
			"write": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
			},
		},
	})
}
