//go:build unix

package fileio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wordloom/wordloom/internal/testenv"
)

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got := string(testenv.Must(os.ReadFile(path))(t)); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	path := testenv.WriteFile(t, t.TempDir(), "model", "old")
	testenv.Check(t, os.Chmod(path, 0o444))
	for _, err := range []error{CheckWritable(path), WriteFile(t.Context(), path, writing("new")), Remove(path)} {
		if err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("got %v", err)
		}
	}
	expectContent(t, path, "old")
}

func TestModesAreKeptAndShared(t *testing.T) {
	path := testenv.WriteFile(t, t.TempDir(), "model", "old")
	testenv.Check(t, os.Chmod(path, 0o600))
	testenv.Check(t, WriteFiles(t.Context(), Output{Path: path, Write: writing("new")}, Output{Path: path + ".words", Write: writing("a"), ModeOf: path}))
	for _, path := range []string{path, path + ".words"} {
		if mode := testenv.Must(os.Stat(path))(t).Mode(); mode != 0o600 {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
}

func TestLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Check(t, errors.Join(os.MkdirAll("a/b", 0o755), os.Symlink("a/b", "folder"), os.Symlink("../model", "a/b/link"), os.Symlink("loop", "loop")))
	testenv.Check(t, WriteFile(t.Context(), "folder/link", writing("dangling")))
	expectContent(t, "a/model", "dangling")

	testenv.Check(t, os.Link("a/model", "hard"))
	for _, text := range []string{"longer than before", "short"} {
		testenv.Check(t, WriteFile(t.Context(), "folder/link", writing(text)))
		expectContent(t, "hard", text)
	}

	testenv.Check(t, Remove("folder/link"))
	testenv.Must(os.Readlink("folder/link"))(t)
	if _, err := os.Stat("a/model"); err == nil {
		t.Error("the link's file was not removed")
	}
	if WriteFile(t.Context(), "loop", writing("")) == nil {
		t.Error("a loop of links was replaced")
	}
}

func TestADescriptorIsWrittenAsItWasOpened(t *testing.T) {
	path := testenv.WriteFile(t, t.TempDir(), "log", "kept ")
	appending := testenv.Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))(t)
	defer appending.Close()
	testenv.Check(t, os.Symlink(fmt.Sprint("/dev/fd/", appending.Fd()), path+".link"))
	testenv.Check(t, WriteFile(t.Context(), path+".link", writing("new")))

	reading := testenv.Must(os.Open(path))(t)
	defer reading.Close()
	if WriteFile(t.Context(), fmt.Sprint("/dev/fd/", reading.Fd()), writing("lost")) == nil {
		t.Error("a descriptor for reading was written to")
	}
	expectContent(t, path, "kept new")
}

func TestANamedPipeWaitsForItsReader(t *testing.T) {
	path := t.TempDir() + "/pipe"
	testenv.Check(t, unix.Mkfifo(path, 0o600))
	testenv.Check(t, CheckWritable(path))
	written := make(chan error)
	go func() { written <- WriteFile(t.Context(), path, writing("through")) }()
	expectContent(t, path, "through")
	testenv.Check(t, <-written)

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if err := WriteFile(ctx, path, writing("unread")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("without a reader got %v", err)
	}
}
