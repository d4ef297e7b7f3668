package format

import (
	"bytes"
	"fmt"
	"io"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
)

// chunkSize is how much text is parsed at a time. It also bounds a line.
const chunkSize = 4 << 20

type textRow struct {
	text, key []byte
	line      int
}

// readText reads a row a line. All cores parse one chunk of lines while the
// next is read.
func (b *builder) readText(in io.Reader) error {
	size := chunkSize
	if b.fileSize > 0 && b.fileSize < chunkSize/2 {
		size = 2 * int(b.fileSize) // UTF-16 can grow by half
	}
	chunk, next := make([]byte, size), make([]byte, size)
	n, ended, err := fileio.Fill(in, chunk)
	var rows []textRow
	for err == nil {
		text, last := chunk[:n], ended
		if !last {
			end := bytes.LastIndexByte(text, b.lineEnd) + 1
			if end == 0 {
				return fmt.Errorf("line %d is longer than any row can be; the file is damaged", b.line)
			}
			n = copy(next, text[end:]) // the unfinished line starts the next chunk
			text = text[:end]
		}
		rows = b.split(rows[:0], text)
		readAhead := func() {
			if !last {
				var more int
				more, ended, err = fileio.Fill(in, next[n:])
				n += more
			}
		}
		if err := b.parse(rows, len(text), readAhead); err != nil {
			return err
		}
		if last {
			if len(rows) > 0 && !isBlank(text[len(text)-1]) && text[len(text)-1] != '\n' {
				b.notes = append(b.notes, "the last row has no line end; check that the file is complete")
			}
			return nil
		}
		chunk, next = next, chunk
	}
	return fmt.Errorf("line %d: %w", b.line, fileio.Cause(err))
}

// split appends the lines of text that are not blank.
func (b *builder) split(rows []textRow, text []byte) []textRow {
	for ; len(text) > 0; b.line++ {
		var row []byte
		row, text, _ = bytes.Cut(text, []byte{b.lineEnd})
		if row = trimRight(row); len(row) == 0 {
			continue
		}
		rows = append(rows, textRow{text: row, line: b.line})
		if len(row) < 2*b.dim {
			break // too short to parse, so no room is made for what follows
		}
	}
	return rows
}

// parse keeps rows that took size bytes, and runs meanwhile as one more task.
func (b *builder) parse(rows []textRow, size int, meanwhile func()) error {
	room, err := b.grow(len(rows), max(2*b.dim, size/max(1, len(rows))))
	if err != nil {
		return err
	}
	const pieces = 64
	err = parallel.Try(0, 1+pieces, func(_, task int) error {
		if task == 0 {
			meanwhile()
			return b.ctx.Err()
		}
		for i := (task - 1) * len(rows) / pieces; i < task*len(rows)/pieces; i++ {
			var err error
			if rows[i].key, err = parseRow(rows[i].text, room[i*b.dim:][:b.dim]); err != nil {
				return fmt.Errorf("line %d: row %d %w", rows[i].line, b.rows+i+1, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, row := range rows {
		b.keep(row.key, 0, room[i*b.dim:][:b.dim])
		if bytes.ContainsAny(row.key, " \t") {
			b.spaced.add(row.key, b.rows)
		}
	}
	return nil
}

// parseRow fills vector and returns the key.
func parseRow(row []byte, vector []float32) ([]byte, error) {
	if space := bytes.IndexByte(row, ' '); space > 0 && !isBlank(row[0]) && bytes.IndexByte(row[:space], '\t') < 0 &&
		parsePlain(row[space+1:], vector) {
		return row[:space], nil
	}
	// Take the numbers from the right, since a key can hold spaces.
	rest, shortest := row, len(row)
	for k := len(vector) - 1; k >= 0; k-- {
		before, field := lastField(rest)
		x, ok := parseFloat(field)
		if len(before) == 0 || !ok && len(bytes.Fields(row)) <= len(vector) {
			return nil, wrongLength(row, len(bytes.Fields(row))-1, len(vector))
		}
		if !ok {
			return nil, fmt.Errorf("(%s) has %.40q where number %d should be; correct or remove the row", firstField(row), field, k+1)
		}
		vector[k] = x
		rest = before
		shortest = min(shortest, len(field))
	}
	if !finite(vector) {
		return nil, fmt.Errorf("(%s) %w", firstField(row), errNotFinite)
	}
	key := bytes.TrimLeft(trimRight(rest), " \t")
	if len(key) == 0 {
		return rest[:len(rest)-1], nil // the key is itself blank
	}
	if before, field := lastField(key); len(before) > 0 && isComponent(field, shortest) {
		return nil, wrongLength(row, trailingNumbers(row), len(vector))
	}
	return key, nil
}

// isComponent tells a surplus number from the end of a key such as "route 66"
// or "web 2.0": it has a fraction, and is as precise as the row's other numbers
// or smaller than 1.
func isComponent(field []byte, shortest int) bool {
	x, ok := parseFloat(field)
	return ok && bytes.ContainsAny(field, ".eE") && (x < 1 || len(field) >= shortest && shortest > 1)
}

func wrongLength(row []byte, have, want int) error {
	return fmt.Errorf("(%s) has %d numbers, not %d; the file is cut short, or the row must be corrected", firstField(row), have, want)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func trimRight(b []byte) []byte {
	for len(b) > 0 && isBlank(b[len(b)-1]) {
		b = b[:len(b)-1]
	}
	return b
}

// lastField cuts off the last field. The separator stays with what is before.
func lastField(row []byte) (before, field []byte) {
	row = trimRight(row)
	start := len(row)
	for start > 0 && !isBlank(row[start-1]) {
		start--
	}
	return row[:start], row[start:]
}

func firstField(row []byte) string {
	if end := bytes.IndexAny(row, " \t"); end >= 0 {
		row = row[:end]
	}
	return fmt.Sprintf("%.40q", row)
}
