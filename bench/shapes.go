package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/wordloom/wordloom/internal/fileio"
)

// The writers here ignore errors, which stay in their buffer until it is flushed.

// inventWords writes 30 million tokens: each of two million words five times, and twice as many by Zipf's law.
func inventWords(w io.Writer) error {
	const words = 2_000_000
	r := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(r, 1.01, 1, words-1)
	for range 5 {
		for i, rare := range r.Perm(words) {
			_, _ = fmt.Fprintf(w, "w%x w%x w%x%c", zipf.Uint64(), rare, zipf.Uint64(), "      \n"[i%7])
		}
	}
	return nil
}

// inventVisits writes 2.5 million visits of 2 to 6 items, each within one of 2,000 topics of 100 items.
func inventVisits(w io.Writer) error {
	r := rand.New(rand.NewPCG(1, 2))
	topics, items := rand.NewZipf(r, 1.01, 100, 1999), rand.NewZipf(r, 1.01, 1, 99)
	for range 2_500_000 {
		topic := topics.Uint64()
		for range 2 + r.IntN(5) {
			_, _ = fmt.Fprintf(w, "sku%d ", 100*topic+items.Uint64())
		}
		_, _ = fmt.Fprintln(w)
	}
	return nil
}

// wrappers write lines of text as the files of other formats, by their extensions.
var wrappers = map[string]func(w io.Writer, lines iter.Seq2[int, string]) error{
	".gz": func(w io.Writer, lines iter.Seq2[int, string]) error { return compress(gzip.NewWriter(w), lines) },
	".zst": func(w io.Writer, lines iter.Seq2[int, string]) error {
		out, _ := zstd.NewWriter(w) // it has no options to refuse
		return compress(out, lines)
	},
	".csv": func(w io.Writer, lines iter.Seq2[int, string]) error {
		out := csv.NewWriter(w)
		_ = out.Write([]string{"id", "text"})
		for i, line := range lines {
			_ = out.Write([]string{strconv.Itoa(i), " " + line}) // the space has it quoted
		}
		out.Flush()
		return out.Error()
	},
	".jsonl": func(w io.Writer, lines iter.Seq2[int, string]) error {
		for i, line := range lines {
			_ = json.NewEncoder(w).Encode(map[string]any{"id": i, "text": line})
		}
		return nil
	},
	".log.csv": func(w io.Writer, lines iter.Seq2[int, string]) error {
		_, _ = fmt.Fprintln(w, "user,item,time")
		for step := range 6 { // so that a user's rows lie far apart
			for user, line := range lines {
				if items := strings.Fields(line); step < len(items) {
					_, _ = fmt.Fprintf(w, "u%d,%s,%s\n", user, items[step], time.Unix(int64(17e8+user+60*step), 0).UTC().Format(time.DateTime))
				}
			}
		}
		return nil
	},
}

func compress(out io.WriteCloser, lines iter.Seq2[int, string]) error {
	buffer := bufio.NewWriter(out)
	for _, line := range lines {
		_, _ = fmt.Fprintln(buffer, line)
	}
	return errors.Join(buffer.Flush(), out.Close())
}

// wrap returns a text file in the format of an extension, or as it is for "".
func wrap(path, extension string) (string, error) {
	if extension == "" {
		return path, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// It is not read whole, since a child's peak memory starts at this process's.
	var readErr error
	lines := func(yield func(int, string) bool) {
		in := bufio.NewScanner(io.NewSectionReader(file, 0, math.MaxInt64))
		in.Buffer(nil, math.MaxInt32)
		for i := 0; in.Scan(); i++ {
			if !yield(i, in.Text()) {
				break
			}
		}
		readErr = cmp.Or(readErr, in.Err())
	}
	err = fileio.WriteFile(context.Background(), path+extension, func(w io.Writer) error { return wrappers[extension](w, lines) })
	return path + extension, cmp.Or(err, readErr)
}
