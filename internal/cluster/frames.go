package cluster

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
)

// frame comes before each record, little-endian. A map task ends by sending each
// reduce task an empty frame that is Last, so that no loss can go unnoticed.
type frame struct {
	Reduce, Length uint64 // all that a scheduler reads
	Map, Number    uint32
	Last           bool
}

type sender struct {
	out  *bufio.Writer
	task uint32
	sent []uint32 // to each reduce task
}

func newSender(out io.Writer, task, reduces int) *sender {
	return &sender{bufio.NewWriterSize(out, 1<<16), uint32(task), make([]uint32, reduces)}
}

func (s *sender) send(reduce int, pieces ...[]byte) error { return s.write(reduce, false, pieces) }

func (s *sender) write(reduce int, last bool, pieces [][]byte) error {
	f := frame{Reduce: uint64(reduce), Map: s.task, Number: s.sent[reduce], Last: last}
	for _, piece := range pieces {
		f.Length += uint64(len(piece))
	}
	s.sent[reduce]++
	err := binary.Write(s.out, binary.LittleEndian, f)
	for _, piece := range pieces {
		_, err = s.out.Write(piece) // an error stays
	}
	return err
}

func (s *sender) end() error {
	for reduce := range s.sent {
		_ = s.write(reduce, true, nil) // Flush reports it
	}
	return s.out.Flush()
}

type framed struct {
	frame
	record []byte
}

func readFrames(in io.Reader, visit func(framed) error) error {
	for in := bufio.NewReader(in); ; {
		var f framed
		err := binary.Read(in, binary.LittleEndian, &f.frame)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if f.record, err = readRecord(in, f.Length); err != nil {
			return fmt.Errorf("a record is cut short: %w", err)
		}
		if err := visit(f); err != nil {
			return err
		}
	}
}

// readRecord believes a length only as far as the bytes that have come bear it
// out. The record is aligned for any number.
func readRecord(in io.Reader, length uint64) (record []byte, err error) {
	for have := uint64(0); have < length && err == nil; have = uint64(len(record)) {
		size := min(length, max(1<<20, 8*have))
		record = append(raw.Bytes(make([]uint64, (size+7)/8))[:0], record...)[:size]
		_, err = io.ReadFull(in, record[have:])
	}
	return record, err
}

// receive returns the records of so many map tasks, if every one has come exactly once.
func receive(in io.Reader, maps int) (records [][]byte, err error) {
	var all []framed
	if err := readFrames(in, func(f framed) error { all = append(all, f); return nil }); err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b framed) int { return cmp.Or(cmp.Compare(a.Map, b.Map), cmp.Compare(a.Number, b.Number)) })
	var task, number uint32
	for _, f := range all {
		if f.Map != task || f.Number != number {
			break
		}
		if number++; f.Last {
			task, number = task+1, 0
		} else {
			records = append(records, f.record)
		}
	}
	if int(task) != maps || len(all) != len(records)+maps {
		return nil, fmt.Errorf("records of map task %d were lost or repeated on their way", task)
	}
	return records, nil
}
