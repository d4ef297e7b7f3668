package cluster

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
)

// A record starts with its task and its number there. A task ends with a report for the
// driver, which says how many records went to each partition. The readers of those are
// told the totals, so no loss can go unnoticed.
const headSize = 8

func head(task, number int) []byte { return raw.Bytes([]uint32{uint32(task), uint32(number)}) }

func readHead(record []byte) (task, number int) {
	return int(binary.LittleEndian.Uint32(record)), int(binary.LittleEndian.Uint32(record[4:]))
}

// report returns the pieces of a task's report: a head with the number of pairs, the
// pairs of a partition and its records, and the result.
func report(task int, emitted []uint32, result []byte) [][]byte {
	var pairs []uint32
	for partition, records := range emitted {
		if records > 0 {
			pairs = append(pairs, uint32(partition), records)
		}
	}
	return [][]byte{head(task, len(pairs)/2), raw.Bytes(pairs), result}
}

var errDamaged = errors.New("a record was damaged or repeated on its way")

// readReport marks a task as reported, and adds its records to those of each partition.
func readReport(record []byte, reported []bool, records []int) (task int, result []byte, err error) {
	if len(record) < headSize {
		return 0, nil, errDamaged
	}
	task, pairs := readHead(record)
	end := headSize * (1 + pairs)
	if task >= len(reported) || reported[task] || end > len(record) {
		return 0, nil, errDamaged
	}
	reported[task] = true
	for pair := range slices.Chunk(record[headSize:end], headSize) {
		partition, count := readHead(pair)
		if partition >= len(records) {
			return 0, nil, errDamaged
		}
		records[partition] += count
	}
	return task, record[end:], nil
}

// inOrder sorts records by their tasks and numbers, and strips those, if so many have each come once.
func inOrder(records [][]byte, want int) ([][]byte, error) {
	if len(records) != want {
		return nil, fmt.Errorf("%d records came instead of %d", len(records), want)
	}
	if slices.ContainsFunc(records, func(record []byte) bool { return len(record) < headSize }) {
		return nil, errDamaged
	}
	compare := func(a, b []byte) int {
		taskA, numberA := readHead(a)
		taskB, numberB := readHead(b)
		return cmp.Or(cmp.Compare(taskA, taskB), cmp.Compare(numberA, numberB))
	}
	slices.SortFunc(records, compare)
	contents := make([][]byte, want)
	for i, record := range records {
		if i > 0 && compare(records[i-1], record) == 0 {
			return nil, errDamaged
		}
		contents[i] = record[headSize:]
	}
	return contents, nil
}

// Aligned returns memory that suits any number.
func Aligned(size int) []byte { return raw.Bytes(make([]uint64, (size+7)/8))[:size] }

// Join returns a reader of the records that next gives, end to end.
func Join(next func() ([]byte, error)) io.Reader { return &joined{next: next} }

type joined struct {
	next func() ([]byte, error)
	rest []byte
}

func (j *joined) Read(p []byte) (n int, err error) {
	for len(j.rest) == 0 {
		if j.rest, err = j.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, j.rest)
	j.rest = j.rest[n:]
	return n, nil
}
