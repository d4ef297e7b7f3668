package explore

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

// TestPage runs the flows in page/test. WORDLOOM_FLOWS may give a pattern for their names.
func TestPage(t *testing.T) {
	testenv.Need(t, "node")
	if _, err := os.Stat("page/node_modules/puppeteer-core"); err != nil {
		testenv.Missing(t, "the packages that npm ci installs in view/explore/page")
	}
	for _, path := range testenv.Must(filepath.Glob("page/test/*"))(t) {
		testenv.Must(os.Stat(path))(t) // tells the cache of test results to watch it
	}
	text, later := testenv.Topics(4000), testenv.Topics(8000)
	swapped := strings.NewReplacer("t1w0", "t2w0", "t2w0", "t1w0").Replace(later[len(text):])
	address := serve(t, royals(t, "a.wl", 0, 2, 1.5, 1.4), royals(t, "b c.bin", 1, 2), films(t), notes(t),
		trained(t, "old.wl", text), trained(t, "new.wl", swapped))
	for _, browser := range []string{"chromium", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			testenv.Need(t, browser)
			node := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "--test-name-pattern=.*"+os.Getenv("WORDLOOM_FLOWS"), "page/test/page.test.ts")
			node.Env = append(os.Environ(), "WORDLOOM_ADDRESS="+address, "WORDLOOM_BROWSER="+testenv.Must(exec.LookPath(browser))(t))
			node.Stdout, node.Stderr = t.Output(), t.Output()
			testenv.Check(t, node.Run())
		})
	}
}
