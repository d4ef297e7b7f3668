package spark

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/word2vec"
)

func jobs() []cluster.Handler {
	return slices.Concat(corpus.Jobs(), events.Jobs(), count.Jobs(), word2vec.Jobs())
}

// A task's requests to driver/Task.java. Any other kind is a partition to emit to.
const (
	askNext = -2 - iota
	askPiece
	askRead
	taskDone
)

// What can stand in place of an answer's length.
const (
	answerEnd    = -1
	answerFailed = -2
)

// idleLimit frees a worker's memory in a Spark session that goes on to other work.
const idleLimit = time.Minute

// ServeTasks does an executor's part. Spark runs [Config.Program] with the argument
// "spark-task", and the program passes on its standard input and output.
func ServeTasks(ctx context.Context, in io.Reader, out io.Writer) error {
	host, worker := &executor{wire: newWire(in, out)}, cluster.Worker{Jobs: jobs()}
	for {
		next := make(chan int, 1)
		go func() { next <- host.readInt() }()
		var index int
		select {
		case index = <-next:
		case <-time.After(idleLimit):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
		if errors.Is(host.err, io.EOF) {
			return nil
		}
		orders := host.readBytes()
		if host.err != nil {
			return host.err
		}
		if err := worker.Serve(ctx, orders, index, host); err != nil {
			_ = host.Emit(taskDone, []byte(err.Error())) // if that fails, the error goes to standard error
			host.flush()
			return err
		}
		_ = host.Emit(taskDone) // the next read reports a failure
		host.flush()
	}
}

// executor implements [cluster.Host].
type executor struct {
	mu sync.Mutex
	*wire
}

func (e *executor) Emit(partition int, pieces ...[]byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.writeInt(partition)
	e.writeBytes(pieces...)
	return e.err
}

func (e *executor) ask(kind int, request ...[]byte) ([]byte, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.writeInt(kind)
	e.writeBytes(request...)
	e.flush()
	switch length := e.readInt(); length {
	case answerEnd:
		return nil, io.EOF
	case answerFailed:
		return nil, errors.New(string(e.readBytes()))
	default:
		answer := e.read(length)
		if e.err != nil { // which must not pass for the end of the records
			return nil, errors.New("the executor has ended: " + e.err.Error())
		}
		return answer, nil
	}
}

func (e *executor) Next() ([]byte, error) { return e.ask(askNext) }

func (e *executor) Piece(id cluster.ID) ([]byte, error) { return e.ask(askPiece, longs(id)) }

func (e *executor) ReadAt(_ context.Context, address string, p []byte, offset int64) error {
	content, err := e.ask(askRead, binary.BigEndian.AppendUint32(longs(offset), uint32(len(p))), []byte(address))
	copy(p, content)
	return err
}
