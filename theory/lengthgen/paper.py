"""The theory object, which the other modules fill."""

from ...kernel.authoring import Theory

lengthgen = Theory(
    "lengthgen",
    "Emergent length generalisation",
    about="Small cells are evolved on short inputs and then tiled. The paper tests them at finitely many widths and "
    "gives no proofs. Here its searches are rerun as studies, and each evolved machine is judged for every length.",
)
