title: spacy_srl
description: Train and evaluate semantic role labelers. See docs/training.md and docs/methods.md.

vars:
  # Serves OWNER/REPOSITORY/tar.gz/COMMIT. A local folder with that layout works too.
  github: https://codeload.github.com
  # verify, or no-verify for archives other than the pinned ones.
  verify: verify
  gpu_id: -1
  n_process: 1
  # What `spacy package` builds: wheel, sdist or none.
  build: wheel
  # The Hugging Face encoder of the teacher.
  transformer: FacebookAI/roberta-base
  # Distillation: any pipeline with an `srl` component, and a folder of text, a paragraph a line.
  teacher: training/transformer/model-best
  text: assets/text

directories: [assets, corpus, training, metrics, packages]

assets:
  - dest: assets/ud-ewt.tar.gz
    url: ${vars.github}/UniversalDependencies/UD_English-EWT/tar.gz/d66085c1146283328dd503e6cc8da64d72149131
    description: UD English EWT 2.5 (CC BY-SA 4.0)
  - dest: assets/propbank-release.tar.gz
    url: ${vars.github}/propbank/propbank-release/tar.gz/4abade0b53ce4a181e1d98b3518101c1a44d395a
    description: PropBank's annotation of EWT (CC BY-SA 4.0)
  - dest: assets/propbank-frames.tar.gz
    url: ${vars.github}/propbank/propbank-frames/tar.gz/4087fa9ab5c40907c34ff91a56acc2cab1670145
    description: PropBank's frame files 3.4 (CC BY-SA 4.0)

workflows:
  all: [download, prepare, train, evaluate, package]
  transformer: [download, prepare, train-transformer, evaluate-transformer]
  distill: [download, prepare, teach, train-student, evaluate-student]

commands:
  - name: download
    help: Fetch the treebank, its roles and the frame files
    script:
      - python -m spacy project assets . --vars.github ${vars.github}
    outputs:
      - assets/ud-ewt.tar.gz
      - assets/propbank-release.tar.gz
      - assets/propbank-frames.tar.gz

  - name: prepare
    help: Verify and join them into corpus/
    script:
      - python -m spacy srl prepare assets corpus --${vars.verify}
    deps:
      - assets/ud-ewt.tar.gz
      - assets/propbank-release.tar.gz
      - assets/propbank-frames.tar.gz
    outputs:
      - corpus/train.spacy
      - corpus/dev.spacy
      - corpus/test.spacy
      - corpus/examples.spacy
      - corpus/rolesets.json

  - name: train
    help: Train the bundled architecture on gold data alone; resumes if interrupted
    script:
      - python -m spacy srl train configs/srl.cfg training/srl --gpu-id ${vars.gpu_id}
    deps: [configs/srl.cfg, corpus/train.spacy, corpus/dev.spacy, corpus/examples.spacy]
    outputs: [training/srl/model-best]

  - name: evaluate
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/srl/model-best --output metrics/srl.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/srl.spacy --unit spans
      - python -m spacy evaluate training/srl/model-best corpus/test.spacy --output metrics/srl.json --gpu-id ${vars.gpu_id}
    deps: [training/srl/model-best, corpus/test.spacy]
    outputs: [metrics/srl.json]

  - name: package
    help: Make it a package that pip installs
    script:
      - python -m spacy package training/srl/model-best packages --name srl_ewt --version 0.1.0 --build ${vars.build} --force
    deps: [training/srl/model-best]
    outputs_no_cache: [packages/en_srl_ewt-0.1.0]

  - name: train-transformer
    help: Train the same stages on a transformer (needs the transformers extra); resumes
    script:
      - python -m spacy srl train configs/transformer.cfg training/transformer --gpu-id ${vars.gpu_id} --paths.transformer ${vars.transformer}
    deps: [configs/transformer.cfg, corpus/train.spacy, corpus/dev.spacy, corpus/examples.spacy]
    outputs: [training/transformer/model-best]

  - name: evaluate-transformer
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/transformer/model-best --output metrics/transformer.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/transformer.spacy --unit spans
      - python -m spacy evaluate training/transformer/model-best corpus/test.spacy --output metrics/transformer.json --gpu-id ${vars.gpu_id}
    deps: [training/transformer/model-best, corpus/test.spacy]
    outputs: [metrics/transformer.json]

  - name: teach
    help: Have the teacher label the text and the frame files' sentences; resumes
    script:
      - python -m spacy srl teach ${vars.teacher} ${vars.text} --lines --sentences corpus/examples.spacy --output corpus/silver --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}

  - name: train-student
    help: Train the bundled architecture on those labels and the gold data; resumes
    script:
      - python -m spacy srl distill configs/student.cfg corpus/silver training/student --gpu-id ${vars.gpu_id} --n-process ${vars.n_process}

  - name: evaluate-student
    help: Score it on the test set, with predicates given and then (in the JSON) from raw text
    script:
      - python -m spacy srl label corpus/test.spacy --model training/student/model-best --output metrics/student.spacy --gpu-id ${vars.gpu_id}
      - python -m spacy srl score corpus/test.spacy metrics/student.spacy --unit spans
      - python -m spacy evaluate training/student/model-best corpus/test.spacy --output metrics/student.json --gpu-id ${vars.gpu_id}
    deps: [training/student/model-best, corpus/test.spacy]
    outputs: [metrics/student.json]

  - name: bundle
    help: Make the student the package's own model
    script:
      - python -m spacy_srl.training.bundle training/student/model-best

  - name: benchmark
    help: Time every interface, on the text and on corpus/
    script:
      - python benchmarks/run.py --text ${vars.text} --gpu-id ${vars.gpu_id} --output metrics/benchmark.json
