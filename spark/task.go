package spark

import (
	"context"
	"errors"
	"io"

	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/word2vec"
)

// RunTask does an executor's part. Spark runs [Config.Program] with the arguments
// "spark-task STAGE INDEX", and the program passes those two on, with its standard
// input and output.
func RunTask(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) (err error) {
	for _, run := range []cluster.TaskRunner{corpus.RunTask, count.RunTask, word2vec.RunTask} {
		err = run(ctx, stage, index, in, out)
		if !errors.Is(err, cluster.ErrUnknownJob) {
			break
		}
	}
	return err
}
