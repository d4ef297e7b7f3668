package parquetio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Open reads the footer of a file.
func Open(r io.ReaderAt, size int64) (file *parquet.File, err error) {
	var mark [4]byte
	_, _ = r.ReadAt(mark[:], max(0, size-4)) // a failure leaves no mark
	switch string(mark[:]) {
	case "PAR1":
	case "PARE":
		return nil, errors.New("the Parquet file is encrypted; write it again without encryption")
	default:
		return nil, errors.New("the Parquet file is cut short, for it lacks its last bytes; copy it again")
	}
	err = Recovering(func() (err error) {
		file, err = parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	})
	if err != nil {
		return nil, Undecodable("the footer", err)
	}
	return file, nil
}

// Recovering turns the library's panics into errors.
func Recovering(read func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	return read()
}

// Undecodable speaks of damage only where the library is sure of it. It does not
// wrap err, so that no caller takes it for the end of the file.
func Undecodable(what string, err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if errors.Is(err, parquet.ErrCorrupted) {
		return fmt.Errorf("%s of the Parquet file is damaged (%s); copy the file again", what, err.Error())
	}
	return fmt.Errorf("cannot decode %s of the Parquet file (%s); if other tools read it, write it again with pyarrow's defaults, or as CSV",
		what, err.Error())
}

// HasColumnsOf reports whether a file has the columns that rows of type T are written with.
func HasColumnsOf[T any](file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	old, err := Open(file, info.Size())
	return err == nil && slices.EqualFunc(old.Schema().Columns(), parquet.SchemaOf(new(T)).Columns(), slices.Equal)
}
