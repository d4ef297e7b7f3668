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

// sender writes a map task's frames.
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
	if err := binary.Write(s.out, binary.LittleEndian, f); err != nil {
		return err
	}
	for _, piece := range pieces {
		if _, err := s.out.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (s *sender) end() error {
	for reduce := range s.sent {
		if err := s.write(reduce, true, nil); err != nil {
			return err
		}
	}
	return s.out.Flush()
}

// framed is a record with its frame.
type framed struct {
	frame
	record []byte
}

func readFrames(in io.Reader, visit func(framed) error) error {
	in = bufio.NewReader(in)
	for {
		var f framed
		err := binary.Read(in, binary.LittleEndian, &f.frame)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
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

// readRecord returns a record that is aligned for any number. Its buffer grows
// as the bytes arrive, so that a damaged length cannot claim all memory.
func readRecord(in io.Reader, length uint64) (record []byte, err error) {
	for uint64(len(record)) < length {
		size := min(length, max(1<<20, 8*uint64(len(record))))
		grown := raw.Bytes(make([]uint64, (size+7)/8))[:size]
		have := copy(grown, record)
		if _, err := io.ReadFull(in, grown[have:]); err != nil {
			return nil, err
		}
		record = grown
	}
	return record, nil
}

// receive returns the records of so many map tasks, if every one has come exactly once.
func receive(in io.Reader, maps int) (records [][]byte, err error) {
	var all []framed
	err = readFrames(in, func(f framed) error {
		all = append(all, f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b framed) int { return cmp.Or(cmp.Compare(a.Map, b.Map), cmp.Compare(a.Number, b.Number)) })
	var task, number uint32 // of the frame that must come next
	for _, f := range all {
		if f.Map != task || f.Number != number {
			break
		}
		number++
		if f.Last {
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
