package spark

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/word2vec"
)

// startCluster returns the master's address and a worker's process id.
func startCluster(t *testing.T) (master, worker string) {
	if _, err := findSubmit(); err != nil {
		testenv.Missing(t, "Spark, on the PATH or in SPARK_HOME")
	}
	if testing.Short() {
		t.Skip("starts Spark")
	}
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	script := exec.Command("./local-cluster")
	script.Stderr = os.Stderr
	out := testenv.Must(script.StdoutPipe())(t)
	testenv.Check(t, script.Start())
	t.Cleanup(func() { _ = script.Process.Signal(syscall.SIGTERM); _ = script.Wait() })
	fields := strings.Fields(testenv.Must(bufio.NewReader(out).ReadString('\n'))(t))
	return fields[0], fields[1]
}

func TestOnSpark(t *testing.T) {
	master, worker := startCluster(t)
	dir := t.TempDir()
	program, text, model := filepath.Join(dir, "wordloom"), testenv.WriteFile(t, dir, "topics.txt", testenv.Topics(5000)), filepath.Join(dir, "m.wl")
	testenv.Run(t, "go", "build", "-o", program, "../cmd/wordloom")
	// train has each task run a line of shell first, in which $2 is the stage and $3 the task.
	train := func(before string, flags ...string) (string, error) {
		wrapper := testenv.WriteFile(t, dir, "wrapper", fmt.Sprintf("#!/bin/sh\ncd '%s'\n%s\nexec ./wordloom \"$@\"\n", dir, before))
		command := strings.Fields("train skipgram --dim 8 --epochs 2 --rounds 6 --partitions 3 --spark " + master)
		out, err := exec.Command(program, append(append(command, text, "-o", model, "--spark-program", wrapper), flags...)...).CombinedOutput()
		return string(out), err
	}

	out, err := train(`case "$2 $3" in *round5*1) echo the disk is on fire >&2; exit 1; esac`)
	if _, missing := os.Stat(model); err == nil || missing == nil || !strings.Contains(out, "a task failed: the disk is on fire") {
		t.Fatalf("a task that always fails gave %v: %s", err, out)
	}

	// The run goes on from its third round. A task fails halfway through its output, and a worker is killed.
	out, err = train(`case "$2 $3" in
		*round3*0) mkdir failed 2>/dev/null && { ./wordloom "$@" | head -c 999; exit 1; } ;;
		*round4*2) mkdir killed 2>/dev/null && kill -KILL `+worker+` ;;
		*round7*) exit 1 ;;
		esac`, "--resume")
	if err != nil {
		t.Fatal(err, out)
	}
	want := testenv.Must(word2vec.Train(t.Context(), load(t, text, corpus.Config{}, 3), word2vec.Config{Dim: 8, Epochs: 2, Rounds: 6}))(t)
	if !bytes.Equal(testenv.Must(os.ReadFile(model))(t), fileOf(t, want)) {
		t.Error("the model differs from that of an undisturbed run")
	}
	var left []string
	for _, entry := range testenv.Must(os.ReadDir(dir))(t) {
		left = append(left, entry.Name())
	}
	if got := strings.Join(left, " "); got != "failed killed m.wl topics.txt wordloom wrapper" {
		t.Errorf("the folder holds: %s", got)
	}
}
