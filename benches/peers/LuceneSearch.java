import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Times Lucene's BM25 at its fastest: one field, one segment, no hit count. Arguments: texts, warm-up, goals, folder. */
public class LuceneSearch {
    static final int TOP = 10;
    static final int WARM_UP_ROUNDS = 3;

    public static void main(String[] files) throws Exception {
        var analyzer = new EnglishAnalyzer();
        var directory = new MMapDirectory(Path.of(files[3]));
        try (var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer).setRAMBufferSizeMB(256))) {
            for (String text : Files.readAllLines(Path.of(files[0]))) {
                var document = new Document();
                document.add(new TextField("text", text.replaceAll("(?<=[a-z])(?=[A-Z])|_", " "), Field.Store.NO));
                writer.addDocument(document);
            }
            writer.forceMerge(1);
        }
        var searcher = new IndexSearcher(DirectoryReader.open(directory));
        var queries = new QueryBuilder(analyzer);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            search(searcher, queries, Files.readAllLines(Path.of(files[1])));
        }

        List<String> goals = Files.readAllLines(Path.of(files[2]));
        var threads = ManagementFactory.getThreadMXBean();
        long started = System.nanoTime(), cpu = threads.getCurrentThreadCpuTime();
        long hits = search(searcher, queries, goals);
        double each = 1e-6 / goals.size();
        System.out.printf(Locale.ROOT, "{\"wall_ms\": %f, \"cpu_ms\": %f, \"hits\": %d}%n",
            (System.nanoTime() - started) * each, (threads.getCurrentThreadCpuTime() - cpu) * each, hits);
    }

    static long search(IndexSearcher searcher, QueryBuilder queries, List<String> goals) throws Exception {
        long hits = 0;
        for (String goal : goals) {
            Query query = queries.createBooleanQuery("text", goal);
            if (query != null) {
                hits += searcher.search(query, new TopScoreDocCollectorManager(TOP, TOP)).scoreDocs.length;
            }
        }
        return hits;
    }
}
