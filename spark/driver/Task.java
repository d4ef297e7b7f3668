package wordloom;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.*;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/**
 * A stage's work on an executor: it has the wordloom program serve a task, and answers its
 * requests; see ../task.go. Spark's own Janino compiles it, which knows no lambdas or generics.
 */
public class Task implements Function2 {
  private static final long serialVersionUID = 1;
  private static final int NEXT = -2, PIECE = -3, READ = -4, DONE = -5; // other kinds are partitions
  private static final int END = -1, FAILED = -2; // in place of an answer's length

  public String program;
  public byte[] orders;
  public HashMap pieces = new HashMap(); // of an id to its Broadcast
  public Broadcast hadoop;

  public Object call(Object index, Object records) throws IOException {
    Exchange exchange = new Exchange(this, Worker.take(program), (Iterator) records);
    TaskContext.get().addTaskCompletionListener(exchange);
    exchange.start(((Integer) index).intValue());
    return exchange;
  }

  public static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  public static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** A run of the program. It serves one task after another, and ends when it has been idle for a minute. */
  static class Worker {
    private static final long REUSED_WITHIN = 30000000000L; // nanoseconds
    private static final LinkedList IDLE = new LinkedList();

    String program;
    Process process;
    DataInputStream in, errors;
    DataOutputStream out;
    long idleSince;

    static Worker take(String program) throws IOException {
      synchronized (IDLE) {
        while (!IDLE.isEmpty()) {
          Worker worker = (Worker) IDLE.removeLast();
          if (worker.program.equals(program) && worker.process.isAlive() && System.nanoTime() - worker.idleSince < REUSED_WITHIN) {
            return worker;
          }
          worker.end();
        }
      }
      return new Worker(program);
    }

    Worker(String program) throws IOException {
      this.program = program;
      File log = Files.createTempFile("wordloom", ".log", new java.nio.file.attribute.FileAttribute[0]).toFile();
      try {
        errors = new DataInputStream(new FileInputStream(log));
        process = new ProcessBuilder(new String[] {SparkFiles.get(program), "spark-task"}).redirectError(log).start();
      } catch (IOException e) {
        throw new IOException("an executor cannot run wordloom (" + e.getMessage() + "); give a build for its system as `spark_program`");
      } finally {
        log.delete();
      }
      in = new DataInputStream(process.getInputStream());
      out = new DataOutputStream(process.getOutputStream());
    }

    void giveBack() {
      idleSince = System.nanoTime();
      synchronized (IDLE) {
        IDLE.add(this);
      }
    }

    void end() {
      process.destroyForcibly();
      try {
        errors.close();
      } catch (IOException e) { // it was only read
      }
    }

    String lastWords() {
      try {
        boolean ended = process.waitFor(5L, java.util.concurrent.TimeUnit.SECONDS);
        String words = new String(errors.readNBytes(2000), StandardCharsets.UTF_8).trim();
        if (!words.isEmpty() || !ended) return words;
        return "it ended with status " + process.exitValue() + "; if it ran out of memory, raise spark.executor.memoryOverhead";
      } catch (Exception e) {
        return e.toString();
      }
    }
  }

  /** The pairs of a partition and a record that a task emits. */
  static class Exchange implements Iterator, TaskCompletionListener {
    private final Task task;
    private final Iterator records;
    private Worker worker; // null once it is done
    private Tuple2 emitted;
    private String address;
    private FSDataInputStream file; // at that address

    Exchange(Task task, Worker worker, Iterator records) {
      this.task = task;
      this.worker = worker;
      this.records = records;
    }

    void start(int index) {
      try {
        worker.out.writeInt(index);
        writeBytes(worker.out, task.orders);
        worker.out.flush();
      } catch (IOException e) {
        throw failure(worker.lastWords());
      }
    }

    private static RuntimeException failure(String why) {
      return new RuntimeException("a task failed: " + why);
    }

    public boolean hasNext() {
      try {
        while (emitted == null && worker != null) {
          if (TaskContext.get().isInterrupted()) throw failure("it was cancelled");
          int kind = worker.in.readInt();
          handle(kind, readBytes(worker.in));
        }
      } catch (IOException e) {
        throw failure(worker.lastWords());
      }
      return emitted != null;
    }

    public Object next() {
      if (!hasNext()) throw new NoSuchElementException();
      Tuple2 pair = emitted;
      emitted = null;
      return pair;
    }

    private void handle(int kind, byte[] content) throws IOException {
      if (kind == DONE) {
        if (content.length > 0) throw failure(new String(content, StandardCharsets.UTF_8));
        worker.giveBack();
        worker = null;
      } else if (kind == NEXT) {
        answer(records.hasNext() ? nextRecord() : null);
      } else if (kind == PIECE) {
        answer((byte[]) ((Broadcast) task.pieces.get(Long.valueOf(ByteBuffer.wrap(content).getLong()))).value());
      } else if (kind == READ) {
        read(content);
      } else {
        emitted = new Tuple2(Integer.valueOf(kind), content);
      }
    }

    private void answer(byte[] content) throws IOException {
      if (content == null) worker.out.writeInt(END);
      else writeBytes(worker.out, content);
      worker.out.flush();
    }

    /** A frame's rows, which are JSON, go many to a record. */
    private byte[] nextRecord() throws IOException {
      Object record = records.next();
      if (!(record instanceof Row)) return (byte[]) record;
      ByteArrayOutputStream lines = new ByteArrayOutputStream();
      while (true) {
        lines.write(utf8(((Row) record).getString(0) + "\n"));
        if (lines.size() >= 1 << 20 || !records.hasNext()) return lines.toByteArray();
        record = records.next();
      }
    }

    private void read(byte[] request) throws IOException {
      ByteBuffer numbers = ByteBuffer.wrap(request);
      long offset = numbers.getLong();
      byte[] content = new byte[numbers.getInt()];
      String wanted = new String(request, 12, request.length - 12, StandardCharsets.UTF_8);
      try {
        if (!wanted.equals(address)) {
          closeFile();
          Path path = new Path(wanted);
          file = path.getFileSystem(((SerializableConfiguration) task.hadoop.value()).value()).open(path);
          address = wanted;
        }
        file.seek(offset);
        file.readFully(content);
      } catch (Exception e) {
        worker.out.writeInt(FAILED);
        content = utf8(e.toString());
      }
      answer(content);
    }

    private void closeFile() {
      org.apache.hadoop.io.IOUtils.closeStream(file);
      address = null;
    }

    public void onTaskCompletion(TaskContext context) {
      closeFile();
      if (worker != null) worker.end();
    }
  }

  /** Picks the partitions [first, end). */
  public static class Range extends scala.runtime.AbstractFunction1 implements Serializable {
    private static final long serialVersionUID = 1;
    public int first, end;

    public Object apply(Object partition) {
      int i = ((Integer) partition).intValue();
      return Boolean.valueOf(first <= i && i < end);
    }
  }

  /** Gathers a partition's records for the driver. */
  public static class Gather extends scala.runtime.AbstractFunction2 implements Serializable {
    private static final long serialVersionUID = 1;

    public Object apply(Object context, Object partition) {
      ArrayList records = new ArrayList();
      for (scala.collection.Iterator pairs = (scala.collection.Iterator) partition; pairs.hasNext(); ) {
        records.add(((Tuple2) pairs.next())._2());
      }
      return records;
    }
  }
}
