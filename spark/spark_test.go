package spark

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/word2vec"
)

// startServer runs a script until the test ends. It returns what waits for the fields of its first line.
func startServer(t *testing.T, command ...string) func() []string {
	script := exec.Command(command[0], command[1:]...)
	script.Stderr = os.Stderr
	out := testenv.Must(script.StdoutPipe())(t)
	testenv.Check(t, script.Start())
	t.Cleanup(func() { _ = script.Process.Signal(syscall.SIGTERM); _ = script.Wait() })
	return func() []string { return strings.Fields(testenv.Must(bufio.NewReader(out).ReadString('\n'))(t)) }
}

func needServers(t *testing.T) {
	if testing.Short() {
		t.Skip("starts Spark")
	}
	if _, err := findSubmit(); err != nil {
		testenv.Missing(t, "Spark, on the PATH or in SPARK_HOME")
	}
	for _, tool := range []string{"mvn", "curl", "micromamba"} {
		if _, err := exec.LookPath(tool); err != nil {
			testenv.Missing(t, tool)
		}
	}
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
}

// One application does it all, since each takes seconds to start.
func TestOnSpark(t *testing.T) {
	needServers(t)
	dir, folder := t.TempDir(), writeFormats(t)
	awaitSpark, awaitHDFS, awaitS3 := startServer(t, "./local-cluster"), startServer(t, "./local-hdfs", folder), startServer(t, "./local-s3", folder)
	program := filepath.Join(dir, "wordloom")
	testenv.Run(t, "go", "build", "-o", program, "../cmd/wordloom")
	master, hdfs, s3 := awaitSpark(), awaitHDFS()[0], awaitS3()

	// The first run of the program on each executor dies halfway through a task.
	wrapper := testenv.WriteFile(t, dir, "wrapper", "#!/bin/sh\nmkdir failed 2>/dev/null && { head -c 9 >/dev/null; printf '\\0\\0'; exit 1; }\n"+
		"[ -x program ] || { tail -n +5 \"$0\" >program; chmod +x program; }\nexec ./program \"$@\"\n"+string(testenv.Must(os.ReadFile(program))(t)))
	settings := append([]string{"spark.ui.enabled=false"}, s3[1:]...)
	application := testenv.Must(Start(Config{Master: master[0], Program: wrapper, Partitions: 3, Settings: settings}))(t)
	defer application.Close()
	cfg := corpus.Config{Cluster: application.Cluster}
	local := load(t, folder, corpus.Config{}, 0)

	for _, path := range []string{hdfs, s3[0], folder} {
		c := testenv.Must(corpus.Load(t.Context(), []string{path}, cfg))(t)
		defer c.Close()
		if c.Stats != local.Stats || !reflect.DeepEqual(idsOf(t, c), idsOf(t, local)) {
			t.Errorf("%s gives %+v, want %+v, or other ids", path, c.Stats, local.Stats)
		}
		sent := strings.Contains(fmt.Sprint(c.Notes), "this machine reads")
		if sent != (path == folder && os.Geteuid() == 0) { // only root can start workers as another user
			t.Errorf("%s has the notes %q", path, c.Notes)
		}
		if path != s3[0] && !bytes.Equal(countsOf(t, c, count.ForSVD), countsOf(t, local, count.ForSVD)) {
			t.Errorf("%s gives other counts", path)
		}
	}

	for path, want := range map[string]string{
		hdfs + "/missing":   "no such file",
		hdfs + "/.damaged":  "a task failed: " + hdfs + "/.damaged",
		"s3a://a:b/c@texts": "holds credentials",
	} {
		if _, err := corpus.Load(t.Context(), []string{path}, cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", path, err, want)
		}
	}

	c := testenv.Must(corpus.Load(t.Context(), []string{hdfs + "/*.txt"}, cfg))(t)
	training := word2vec.Config{Dim: 8, Epochs: 2, Rounds: 6}
	want := testenv.Must(word2vec.Train(t.Context(), load(t, filepath.Join(folder, "topics.txt"), corpus.Config{}, 3), training))(t)
	training.Progress = func(p train.Progress) {
		if p.EpochEnded && p.Epoch == 1 { // its executor goes with it, and half of the ids
			worker := testenv.Must(os.FindProcess(testenv.Must(strconv.Atoi(master[1]))(t)))(t)
			testenv.Check(t, worker.Kill())
		}
	}
	if got := testenv.Must(word2vec.Train(t.Context(), c, training))(t); !bytes.Equal(fileOf(t, got), fileOf(t, want)) {
		t.Error("the model differs from that of an undisturbed run")
	}
}

func TestSecretsStayOutOfMessages(t *testing.T) {
	s := scheduler{secrets: hiding([]string{"spark.hadoop.fs.s3a.access.key=AKIA1", "spark.hadoop.fs.s3a.secret.key=s3cr3t", "spark.task.cpus=2"})}
	if got := s.explain("the key AKIA1 with s3cr3t failed 2 times\n\tat a.b").Error(); got != "the key (hidden) with (hidden) failed 2 times" {
		t.Error(got)
	}
	for address, refused := range map[string]bool{
		"s3a://AKIA1:s3/cr3t@bucket/a": true, "https://host/a?sig=s3cr3t": true,
		"hdfs://host:8020/mail/a@b": false, "abfss://container@account/a": false, "s3a://bucket/day=1/part-?": false,
	} {
		if err := source.CheckAddress(address); (err != nil) != refused {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
