// Package testenv finds what some tests need besides Go. Without it a test is
// skipped, or fails if the variable CI is set.
package testenv

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/metrics"
	"testing"
)

// Missing ends a test that lacks something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// checkout is the nearest folder with a go.mod, from that of the package under test.
var checkout = func() string {
	dir, _ := os.Getwd() // a failure shows as a missing file
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Shared returns a path in the folder "shared" beside the checkout, which holds
// public corpora, test sets and reference tools.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(checkout, "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Missing(t, "../shared/"+path)
	}
	return full
}

// Python runs the Python named by WORDLOOM_PYTHON, or python3, and returns its
// output. It must have the given modules, separated by commas.
func Python(t testing.TB, modules string, args ...string) string {
	t.Helper()
	python := cmp.Or(os.Getenv("WORDLOOM_PYTHON"), "python3")
	find := "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1].split(','))))"
	if exec.Command(python, "-c", find, modules).Run() != nil {
		Missing(t, "a Python with "+modules+", named by WORDLOOM_PYTHON")
	}
	return Run(t, python, append([]string{"-B"}, args...)...)
}

// Need ends a test unless a program is installed.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Missing(t, program)
	}
}

// Run runs a program that must be installed, and returns its output.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	Need(t, program)
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, &stderr)
	}
	return string(out)
}

// Fataler is a test, of package testing or rapid.
type Fataler interface {
	Helper()
	Fatal(args ...any)
}

// Must turns an error into a test's failure: v := Must(f())(t).
func Must[T any](v T, err error) func(Fataler) T {
	return func(t Fataler) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// Check is [Must] for a call that returns only an error.
func Check(t Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteFile writes a file, with its folders, and returns its path.
func WriteFile(t Fataler, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Frugal fails a test if more than 256 MiB are allocated until the function that
// it returns is called. A small input that takes so much has had its header believed.
func Frugal(t Fataler) (check func()) {
	allocated := func() uint64 {
		s := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(s)
		return s[0].Value.Uint64()
	}
	before := allocated()
	return func() {
		if used := allocated() - before; used > 256<<20 {
			t.Fatal(used, "bytes were allocated")
		}
	}
}
