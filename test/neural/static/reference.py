"""Makes static models in the folder that its argument names, each with the vectors that its own package gives."""
import json
import sys
from pathlib import Path

from model2vec import StaticModel
from model2vec.distill import distill
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding

TEXTS = ["How often does my car need new oil?", "Crème BRÛLÉE, 12.5% off!", "snow ☃ 漢字 man", "a", "long text " * 400]
root = Path(sys.argv[1])


def keep(name, vectors):
    (root / name / "expected.json").write_text(json.dumps({"texts": TEXTS, "vectors": vectors.tolist()}))


plain = distill("sentence-transformers/all-MiniLM-L6-v2", pca_dims=64)
plain.save_pretrained(root / "model2vec")
for name, options in {"bytes": {"quantize_to": "int8"}, "shared-rows": {"vocabulary_quantization": 500}}.items():
    StaticModel.from_pretrained(root / "model2vec", **options).save_pretrained(root / name)
for name in ["model2vec", "bytes", "shared-rows"]:
    keep(name, StaticModel.from_pretrained(root / name).encode(TEXTS))

table = StaticEmbedding(plain.tokenizer, embedding_weights=plain.embedding.astype("float32"))
SentenceTransformer(modules=[table]).save(str(root / "sentence-transformers"))
keep("sentence-transformers", SentenceTransformer(str(root / "sentence-transformers")).encode(TEXTS))
